"""The one reader and writer of tables: CSV, Excel and JSON Lines."""
