import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { KEY_VARIABLE } from '#core/builder.ts'
import type { Keychain } from '#core/contract/contract.ts'
import { parseJson } from '#core/json.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { writeAtomically } from '../../../system/files/text-file.ts'
import type { Environment } from '../../processes/environment.ts'
import { readAddress } from './address.ts'

/** Only the desktop has a keychain, and it may come and go while the host lives. */
export type FindKeychain = () => Keychain | undefined

const sealedKeys = z.record(z.string(), z.string())
const INSTEAD = `set ${KEY_VARIABLE} in your environment`

const originOf = (address: string) => new URL(address).origin

export function readKey(typed: string): Result<string> {
  const key = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^Bearer\s+/i, '')
  return /^[!-~]+$/.test(key) ? ok(key) : fail('The key has a space or a character that no key has. Copy it again.')
}

/** A vendor's variable is for that vendor's server alone. */
function vendorVariable(address: string, env: Environment): string | undefined {
  const openAi = readAddress(env.OPENAI_BASE_URL || 'https://api.openai.com')
  if (openAi.ok && originOf(openAi.value) === originOf(address) && env.OPENAI_API_KEY) return 'OPENAI_API_KEY'
  return originOf(address) === 'https://openrouter.ai' && env.OPENROUTER_API_KEY ? 'OPENROUTER_API_KEY' : undefined
}

/** Keys are saved by server, so that a new address never gets the key of the one before. */
export function createKeys(file: string, findKeychain: FindKeychain) {
  async function load(): Promise<Record<string, string>> {
    return sealedKeys.safeParse(parseJson(await readFile(file, 'utf8').catch(() => ''))).data ?? {}
  }

  async function store(address: string, sealed: string | undefined): Promise<Result<void>> {
    const text = JSON.stringify({ ...(await load()), [originOf(address)]: sealed })
    return writeAtomically(file, text).then(
      () => ok(),
      (error) => fail(`${file} could not be saved: ${messageOf(error)}.`),
    )
  }

  async function sourceOf(address: string, env: Environment): Promise<{ sealed?: string; variable?: string }> {
    const sealed = (await load())[originOf(address)]
    if (env[KEY_VARIABLE]?.trim()) return { sealed, variable: KEY_VARIABLE }
    return sealed ? { sealed } : { variable: vendorVariable(address, env) }
  }

  return {
    sourceOf,
    forget: (address: string) => store(address, undefined),

    async save(address: string, typed: string): Promise<Result<void>> {
      const key = readKey(typed)
      if (!key.ok) return key
      const sealed = await findKeychain()
        ?.encrypt(key.value)
        .catch(() => undefined)
      if (!sealed) return fail(`The key was not saved, because no keychain is open. Unlock yours, or ${INSTEAD}.`)
      return store(address, sealed)
    },

    async find(address: string, env: Environment): Promise<Result<string | undefined>> {
      const { sealed, variable } = await sourceOf(address, env)
      if (variable) return readKey(env[variable] ?? '')
      if (!sealed) return ok(undefined)
      const keychain = findKeychain()
      if (!keychain) return fail(`Only the app can read the builder’s saved key. Open it first, or ${INSTEAD}.`)
      return keychain.decrypt(sealed).then(
        (key) => ok(key),
        () => fail('The builder’s saved key cannot be read. Unlock your keychain, or save the key again in Settings.'),
      )
    },
  }
}
