"""Value functions: small worlds, their exact values, and linear learning of them."""
