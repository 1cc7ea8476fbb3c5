"""What holds a table: archives, workbooks, and the files of other programs whose cells already have types."""
