//! What keeps one visitor, or a crowd, from using the server up. `docs/deploy.md` lists the limits.

use std::convert::Infallible;
use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{ConnectInfo, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures::TryStreamExt;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use sayso_campaign::SpeakerId;
use sayso_campaign::wire::Code;

use crate::App;
use crate::error::ApiError;
use crate::upload_memory::{Share, UploadMemory};

pub const TIME_FOR_A_STRANGER: Duration = Duration::from_secs(30);
/// Enough to send the largest noise at 1 Mbit/s. A download has no limit once it has begun.
pub const TIME_FOR_THE_ORGANISER: Duration = Duration::from_secs(10 * 60);
const SESSIONS_AN_HOUR_OF_ONE_SPEAKER: NonZeroU32 = NonZeroU32::new(120).unwrap();

#[derive(Clone, Copy)]
pub struct Limits {
    /// Of new speakers without an invitation, from one address. A whole hour's may come at once.
    pub sessions_an_hour: NonZeroU32,
    /// How many stand before the server and add to `X-Forwarded-For`. By default, one on this machine may.
    pub proxies: Option<usize>,
    /// Open at one time. Each may hold its headers and an ordinary clip, so this is what bounds the memory.
    pub connections: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        let [sessions_an_hour, connections] = [2000, 8000].map(|limit| NonZeroU32::new(limit).expect("it is not zero"));
        Self { sessions_an_hour, proxies: None, connections }
    }
}

/// Addresses are counted in memory, and never stored or logged.
pub struct Gate {
    newcomers: DefaultKeyedRateLimiter<IpAddr>,
    /// By a hash of their receipt or invitation.
    known_speakers: DefaultKeyedRateLimiter<u64>,
    hasher: RandomState,
    proxies: Option<usize>,
    upload_memory: UploadMemory,
    pub connections: usize,
}

/// Where a request comes from: an IPv4 address, or the /64 that one IPv6 subscriber has.
#[derive(Clone, Copy)]
pub struct Network(IpAddr);

/// A body, and its share of the memory for uploads.
pub struct Received<'a> {
    pub bytes: Arc<[u8]>,
    _memory: Share<'a>,
}

impl Gate {
    pub fn new(Limits { sessions_an_hour, proxies, connections }: Limits) -> Self {
        Self {
            newcomers: DefaultKeyedRateLimiter::keyed(Quota::per_hour(sessions_an_hour)),
            known_speakers: DefaultKeyedRateLimiter::keyed(Quota::per_hour(SESSIONS_AN_HOUR_OF_ONE_SPEAKER)),
            hasher: RandomState::new(),
            proxies,
            upload_memory: UploadMemory::default(),
            connections: connections.get() as usize,
        }
    }

    pub fn admit_newcomer(&self, Network(network): Network) -> Result<(), ApiError> {
        count(&self.newcomers, &network, "from this network")
    }

    /// By their receipt or invitation, so that no one else on their network can keep them out.
    pub fn admit_holder_of(&self, secret: &str) -> Result<(), ApiError> {
        count(&self.known_speakers, &self.hasher.hash_one(secret), "for this speaker")
    }

    pub fn forget_quiet_visitors(&self) {
        self.newcomers.retain_recent();
        self.newcomers.shrink_to_fit();
        self.known_speakers.retain_recent();
        self.known_speakers.shrink_to_fit();
    }

    /// Memory is claimed as bytes arrive, so a sender who only promises them holds none.
    pub async fn receive(
        &self,
        Network(network): Network,
        speaker: &SpeakerId,
        body: Body,
        largest: usize,
    ) -> Result<Received<'_>, ApiError> {
        let too_large =
            || ApiError::new(Code::TooLarge, format!("the body is over the limit of {} MiB", largest >> 20));
        if body.size_hint().lower() > largest as u64 {
            return Err(too_large());
        }
        let (mut bytes, mut memory, mut chunks) =
            (Vec::new(), self.upload_memory.share(network, speaker.clone()), body.into_data_stream());
        while let Some(chunk) =
            chunks.try_next().await.map_err(|_| ApiError::new(Code::BadRequest, "the body was cut short"))?
        {
            if bytes.len() + chunk.len() > largest {
                return Err(too_large());
            } else if !memory.grow_to(bytes.len() + chunk.len()) {
                return Err(ApiError::new(Code::Busy, "the server is busy with other uploads; try again"));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(Received { bytes: bytes.into(), _memory: memory })
    }

    /// Counted from the right, since a visitor can write anything on the left.
    fn address(&self, request: &Parts) -> IpAddr {
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = peer.map_or(Ipv6Addr::LOCALHOST.into(), |peer| peer.ip().to_canonical());
        let lists = request.headers.get_all("x-forwarded-for").into_iter().filter_map(|list| list.to_str().ok());
        let mut forwarded = lists.flat_map(|list| list.split(',')).map(str::trim).rev();
        let place = self.proxies.unwrap_or(peer.is_loopback().into()).checked_sub(1);
        let parse =
            |entry: &str| entry.parse().or_else(|_| entry.parse().map(|with_port: SocketAddr| with_port.ip())).ok();
        place.and_then(|place| forwarded.nth(place)).and_then(parse).unwrap_or(peer)
    }
}

impl FromRequestParts<App> for Network {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(Self(match app.gate.address(request).to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}

fn count<K: Clone + Eq + Hash>(sessions: &DefaultKeyedRateLimiter<K>, key: &K, whose: &str) -> Result<(), ApiError> {
    sessions.check_key(key).map_err(|next| {
        let cause = format!("too many sessions have been opened {whose}; try again in a few minutes");
        ApiError::new(Code::TooMany, cause).retry_after(next.wait_time_from(sessions.clock().now()))
    })
}

pub async fn in_good_time(State(limit): State<Duration>, request: Request, next: Next) -> Response {
    let too_slow = |_| {
        ApiError::new(Code::TooSlow, format!("the request took over {} seconds; try again", limit.as_secs()))
            .into_response()
    };
    tokio::time::timeout(limit, next.run(request)).await.unwrap_or_else(too_slow)
}
