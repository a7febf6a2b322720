"""What is inside office files, PDFs and pictures, and tables written as files."""
