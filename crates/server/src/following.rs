//! The campaign in the database is the only one: a server follows it when another replica or a command changes it.

use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::Request;
use axum::response::Response;
use tokio::sync::Mutex;
use tower::ServiceExt;

use crate::App;
use crate::router::routes;

/// So a crowd costs ten queries a second, and an idle server none.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// The campaign that is known is still served while the database is down.
const TIME_FOR_A_LOOK: Duration = Duration::from_secs(1);

struct Follower {
    /// The app, and when its campaign was last held against the database.
    known: Mutex<(App, Instant)>,
    /// That app's. A request keeps those that it began with, and so sees one campaign.
    routes: RwLock<Router>,
}

pub fn router(app: App) -> Router {
    let routes = RwLock::new(routes(app.clone()));
    let follower = Arc::new(Follower { routes, known: Mutex::new((app, Instant::now())) });
    Router::new().fallback(move |request: Request| follower.answer(request))
}

impl Follower {
    async fn answer(self: Arc<Self>, request: Request) -> Response {
        if request.uri().path().starts_with("/api/") {
            self.catch_up().await;
        }
        let routes = self.routes.read().expect("no holder panics").clone();
        let Ok(response) = routes.oneshot(request).await;
        response
    }

    async fn catch_up(&self) {
        let Ok(mut known) = self.known.try_lock() else { return };
        let (app, looked_at) = &mut *known;
        if looked_at.elapsed() < TIME_BETWEEN_LOOKS {
            return;
        }
        if let Ok(Ok(Some(setup))) =
            tokio::time::timeout(TIME_FOR_A_LOOK, app.corpus.setup_other_than(&app.setup)).await
        {
            tracing::info!(campaign = setup.campaign.title, "the campaign has been changed");
            (app.campaign, app.setup) = (Arc::new(setup.campaign.clone()), Arc::new(setup));
            *self.routes.write().expect("no holder panics") = routes(app.clone());
        }
        *looked_at = Instant::now();
    }
}
