"""Tables: CSV and TSV, Excel, and Parquet."""
