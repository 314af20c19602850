import { app, safeStorage } from 'electron'
import type { Vault } from '../host/agents/builder/keys.ts'

/** On Linux with no keyring, `safeStorage` throws instead of storing plain text. */
export const vault: Vault = {
  encrypt: (text) => app.whenReady().then(() => safeStorage.encryptString(text)),
  decrypt: (sealed) => app.whenReady().then(() => safeStorage.decryptString(sealed)),
}
