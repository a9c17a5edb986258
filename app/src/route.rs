use leptos::prelude::*;

/// Routes stand after `#`, so the site works from any folder of any static host.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Home,
    Contribute,
    Listen,
    Withdraw,
}

impl Route {
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        [Self::Contribute, Self::Listen, Self::Withdraw]
            .into_iter()
            .find(|route| route.href() == hash)
            .unwrap_or(Self::Home)
    }

    pub fn href(self) -> &'static str {
        match self {
            Self::Home => "#/",
            Self::Contribute => "#/contribute",
            Self::Listen => "#/listen",
            Self::Withdraw => "#/withdraw",
        }
    }
}
