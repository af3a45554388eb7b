//! The walkthrough page.
