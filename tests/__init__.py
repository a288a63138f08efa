import gc

# Imports, syntax trees and parsing make millions of objects and few cycles. Set here, it holds before the first import.
gc.set_threshold(100_000)
