"""See how decision trees and their ensembles learn."""
