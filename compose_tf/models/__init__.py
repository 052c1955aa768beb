"""Keras layers, written on `keras.ops` alone so that they run on any backend."""

from compose_tf.models.attention import BahdanauAttention, SelfAttention
from compose_tf.models.seq2seq import Decoder, Encoder, Seq2Seq
from compose_tf.models.transformer import Transformer

__all__ = ["BahdanauAttention", "Decoder", "Encoder", "SelfAttention", "Seq2Seq", "Transformer"]
