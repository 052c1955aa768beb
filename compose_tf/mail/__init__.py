"""Mailboxes to messages."""
