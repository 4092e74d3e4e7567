import { z } from 'zod';
import { nameSchema } from '../validation.js';

/** Crockford's base 32, which leaves out the letters that are mistaken for digits. */
export const CODE_ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
export const SHORTEST_CODE = 12;

/** A code as people type it: in any case, with or without its dashes, and with O for 0 or I for 1. */
export function plainCode(typed: string): string {
  return typed.toUpperCase().replace(/[\s-]/g, '').replaceAll('O', '0').replace(/[IL]/g, '1');
}

/**
 * The code never crosses the network. Each side signs this text with it (HMAC-SHA256), and the fingerprint of the
 * certificate that the side sees is part of it, so that nobody in between can pair or be pinned.
 */
export function pairingText(side: 'unit' | 'master', name: string, nonce: string, fingerprint: string): string {
  return JSON.stringify(['roomlight-pairing', side, name, nonce, fingerprint]);
}

const hex = z.string().regex(/^[\da-f]{32,64}$/);
export const tokenSchema = z.string().regex(/^[\w-]{16,200}$/);
export const pairingRequestSchema = z.object({ name: nameSchema, nonce: hex, proof: hex });
export const pairingAnswerSchema = z.object({ token: tokenSchema, proof: hex });

export type PairingRequest = z.infer<typeof pairingRequestSchema>;
export type PairingAnswer = z.infer<typeof pairingAnswerSchema>;
