"""One reader for each way that mail is stored."""
