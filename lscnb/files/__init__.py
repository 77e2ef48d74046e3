"""Bytes become text and tables, and back; downloads."""

__all__: list[str] = []  # its one public function is lscnb.write_table
