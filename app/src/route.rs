use leptos::prelude::*;

const INVITATION: &str = "sayso_invitation";

/// Routes stand after `#`, so the site works from any folder of any static host.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Home,
    Contribute,
    Listen,
    Teach,
    Withdraw,
    Review,
    Dashboard,
}

impl Route {
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        let is_current = |route: &Self| {
            hash.strip_prefix(route.href()).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
        };
        [Self::Contribute, Self::Listen, Self::Teach, Self::Withdraw, Self::Review, Self::Dashboard]
            .into_iter()
            .find(is_current)
            .unwrap_or(Self::Home)
    }

    /// What a link carries after its route. Chat apps add the full stop of the sentence around it.
    pub fn token() -> Option<String> {
        let hash = window().location().hash().ok()?;
        let token: String = hash.split('/').nth(2)?.chars().take_while(char::is_ascii_alphanumeric).collect();
        Some(token).filter(|token| !token.is_empty())
    }

    /// An invitation's token stays with the tab until it is used, so that looking around the site does not lose it.
    pub fn invitation() -> Option<String> {
        let kept = window().session_storage().ok().flatten();
        match Self::token().filter(|_| Self::current() == Self::Contribute) {
            Some(token) => Some(token).inspect(|token| _ = kept.map(|kept| kept.set_item(INVITATION, token))),
            None => kept?.get_item(INVITATION).ok()?,
        }
    }

    /// Takes the token out of the address, from where it would be copied and shown with the page.
    pub fn hide_token() {
        _ = window().session_storage().map(|kept| kept.map(|kept| kept.remove_item(INVITATION)));
        _ = window()
            .history()
            .and_then(|history| history.replace_state_with_url(&0.into(), "", Some(Self::current().href())));
    }

    pub fn href(self) -> &'static str {
        match self {
            Self::Home => "#/",
            Self::Contribute => "#/contribute",
            Self::Listen => "#/listen",
            Self::Teach => "#/teach",
            Self::Withdraw => "#/withdraw",
            Self::Review => "#/review",
            Self::Dashboard => "#/dashboard",
        }
    }
}
