"""What is behind `import tableref`. Bad input raises `InputError`; what the rules refuse, `RuleError`."""
