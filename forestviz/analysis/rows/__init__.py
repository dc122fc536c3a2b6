"""Rows beside the model: listed, plotted, summed up or followed one by one."""
