//! Azure services.
