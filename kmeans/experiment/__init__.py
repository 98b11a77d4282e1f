"""`analyze`: calls the layers below in order, and writes the folder of results."""
