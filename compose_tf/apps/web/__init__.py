"""The web page, its HTTP API and the Thunderbird add-on that it hands out."""
