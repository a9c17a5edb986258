//! What phones on the local network need: an address, a way to type it, and HTTPS.

use std::fs;
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use anyhow::Result;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use sha2::{Digest, Sha256};

/// Interfaces of containers, virtual machines and VPNs, which a phone is unlikely to reach.
const VIRTUAL: [&str; 9] = ["docker", "br-", "veth", "virbr", "vmnet", "bridge", "tun", "utun", "wg"];

/// Where a socket can be reached, the likeliest first. There is at least one.
pub fn addresses(socket: SocketAddr) -> Result<Vec<SocketAddr>> {
    if !socket.ip().is_unspecified() {
        return Ok(vec![socket]);
    }
    let mut interfaces = if_addrs::get_if_addrs()?;
    interfaces.retain(|interface| interface.ip().is_ipv4() && !interface.is_loopback() && !interface.is_link_local());
    interfaces.sort_by_key(|interface| {
        let is_private = matches!(interface.ip(), IpAddr::V4(address) if address.is_private());
        (VIRTUAL.iter().any(|prefix| interface.name.starts_with(prefix)), !is_private)
    });
    let mut addresses: Vec<IpAddr> = interfaces.iter().map(if_addrs::Interface::ip).collect();
    addresses.extend(addresses.is_empty().then_some(IpAddr::from(Ipv4Addr::LOCALHOST)));
    Ok(addresses.into_iter().map(|address| SocketAddr::new(address, socket.port())).collect())
}

/// A self-signed chain and its key. They are kept, so a phone that has accepted them does not ask again.
pub fn certificate(folder: &Path, addresses: &[SocketAddr]) -> Result<(Vec<u8>, Vec<u8>)> {
    let names: Vec<String> =
        addresses.iter().map(|address| address.ip().to_string()).chain(["localhost".into()]).collect();
    let path = sayso_corpus::private_folder(folder)?
        .join(format!("lan-{}.pem", hex::encode(&Sha256::digest(names.join(" "))[..4])));
    if !path.exists() {
        let made = rcgen::generate_simple_self_signed(names)?;
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let both = made.cert.pem() + &made.signing_key.serialize_pem();
        options.write(true).create_new(true).open(&path)?.write_all(both.as_bytes())?;
    }
    let both = fs::read(path)?;
    Ok((both.clone(), both))
}

/// Drawn for light text on a dark terminal. Phones read it the other way round too.
pub fn qr_code(url: &str) -> Result<String> {
    Ok(QrCode::new(url)?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build())
}
