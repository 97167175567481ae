// Not node:crypto, which edge runtimes lack, nor Web Crypto, which is asynchronous.
import { sha256 as hash } from '@noble/hashes/sha2'
import { bytesToHex } from '@noble/hashes/utils'

/** In hexadecimal digits. */
export const sha256 = (text: string): string => bytesToHex(hash(text))
