"""The command line, the web app and the language server."""
