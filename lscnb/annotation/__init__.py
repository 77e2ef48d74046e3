"""A scholar's judgments, the sorter, and the checks, shares and quotations of one word."""
