//! Hexadecimal and secp256k1, as the builtins take them.

use super::{Failure, Result};
use k256::ecdsa::signature::hazmat::PrehashVerifier;
use k256::ecdsa::{Signature, VerifyingKey};
use k256::pkcs8::{DecodePublicKey, SubjectPublicKeyInfoRef};

/// Only lower case, with no prefix.
pub fn bytes_of(text: &str) -> Result<Vec<u8>> {
    let is_plain = text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
    let bytes = alloy_primitives::hex::decode(text).ok().filter(|_| is_plain);
    Ok(bytes.ok_or_else(|| Failure::Malformed("hexadecimal text", text.into()))?)
}

pub fn is_valid_key(key: &str) -> Result<bool> {
    let bytes = bytes_of(key)?;
    SubjectPublicKeyInfoRef::try_from(&bytes[..]).map_err(|_| Failure::Malformed("public key", key.into()))?;
    Ok(VerifyingKey::from_public_key_der(&bytes).is_ok())
}

/// The message is a hash already. Either sign of its second half counts.
pub fn verify(signature: &str, message: &str, key: &str) -> Result<bool> {
    let (signature_bytes, message, key_bytes) = (bytes_of(signature)?, bytes_of(message)?, bytes_of(key)?);
    let key = VerifyingKey::from_public_key_der(&key_bytes).map_err(|_| Failure::Malformed("public key", key.into()))?;
    let signature = Signature::from_der(&signature_bytes).map_err(|_| Failure::Malformed("signature", signature.into()))?;
    let digest = [vec![0; 32usize.saturating_sub(message.len())], message].concat();
    Ok(key.verify_prehash(&digest, &signature.normalize_s().unwrap_or(signature)).is_ok())
}
