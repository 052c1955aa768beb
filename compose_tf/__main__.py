from compose_tf.apps.cli import main

main(prog_name="compose-tf")
