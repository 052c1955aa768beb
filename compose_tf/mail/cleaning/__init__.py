"""From the text of a mail to the words that its writer typed."""
