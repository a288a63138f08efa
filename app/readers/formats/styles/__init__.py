"""What the workbook library leaves out: merged ranges, indents and number formats."""
