"""Messages to ids."""
