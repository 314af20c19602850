import { app, safeStorage } from 'electron'
import type { Keychain } from '#core/contract/contract.ts'

/** On Linux with no keyring, `safeStorage` throws instead of storing plain text. */
export const keychain: Keychain = {
  async encrypt(text) {
    await app.whenReady()
    return safeStorage.encryptString(text).toString('base64')
  },
  async decrypt(sealed) {
    await app.whenReady()
    return safeStorage.decryptString(Buffer.from(sealed, 'base64'))
  },
}
