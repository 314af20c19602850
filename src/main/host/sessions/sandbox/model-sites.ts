import type { Footprint } from '#adapters/footprint.ts'
import type { Environment } from '../../processes/environment.ts'
import { linesOf, sitesIn } from './package-managers.ts'

/** A key and its address, in JSON, TOML, an argument or a variable: `base_url = "…"`, `"baseURL":"…"`, `X_API_BASE=…`. */
const MODEL_ADDRESS = /(?:base_?url|api[_-]base|ollama_host)["']?\s*[:=]\s*["']?(https?:\/\/[^\s"']+)/gi
/** Other variables with such names are the project's own. */
const MODEL_VARIABLE = /ANTHROPIC|OPENAI|GEMINI|GOOGLE|OPENCODE|KILO|COPILOT|OPENROUTER|OLLAMA|AZURE|LLM|MODEL/

/** The sites of an agent's model: its maker's, and any that the user's own settings send it to. */
export async function findModelSites(footprint: Footprint, env: Environment, args: string[]): Promise<string[]> {
  const variables = Object.entries(env).filter(([name]) => MODEL_VARIABLE.test(name))
  const texts = [
    ...variables.map(([name, value]) => `${name}=${value}`),
    ...args,
    ...(await linesOf(footprint.addressFiles ?? [])),
  ]
  const addresses = texts.flatMap((text) => [...text.matchAll(MODEL_ADDRESS)].map(([, address = '']) => address))
  return [...footprint.sites, ...addresses.flatMap(sitesIn)]
}
