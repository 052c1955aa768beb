"""Carries what a teacher's embedding knows over to a new vocabulary, and to a narrower model."""

from dataclasses import replace

import numpy as np

from compose_tf.models.student import Student
from compose_tf.models.transformer import Transformer
from compose_tf.store.shapes import TransformerShape
from compose_tf.text.subwords import Subwords


def with_vocabulary(teacher: Transformer, old: Subwords, new: Subwords) -> Transformer:
    """Each new token's embedding is the mean of its pieces in the old vocabulary."""
    embedding, *rest = teacher.get_weights()
    rows = [embedding[_pieces(token, old, new)].mean(axis=0) for token in range(len(new.pieces))]
    moved = Transformer(replace(teacher.shape, vocabulary=len(rows)))
    moved.set_weights([np.array(rows), *rest])
    return moved


def new_student(shape: TransformerShape, teacher: Transformer) -> Student:
    """Its embedding starts as the principal components of the teacher's, at its own scale."""
    student = Student(shape, teacher)
    taught, own = teacher.embedding.embeddings.numpy(), student.embedding.embeddings.numpy()
    centred = taught - taught.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)  # the weakest first
    components = centred @ axes[:, ::-1][:, : shape.width]
    own[:, : components.shape[1]] = components * own.std() / components.std()
    student.embedding.embeddings.assign(own)
    return student


def _pieces(token: int, old: Subwords, new: Subwords) -> list[int]:
    if token == new.body:
        return old.encode("\n") if old.body is None else [old.body]
    if token == new.end:
        return [old.end]
    # Both spell bytes alike, so this works for a token that is half a character too.
    pieces = old.tokenizer.model.tokenize(new.tokenizer.id_to_token(token))
    return [piece.id for piece in pieces] or [old.end]  # some vocabularies lack a few bytes
