"""One word's usages become a table of senses, and that table becomes shares and a verdict."""
