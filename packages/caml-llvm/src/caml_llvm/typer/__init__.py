"""The type checker: syntax trees in, typed trees and signatures out."""
