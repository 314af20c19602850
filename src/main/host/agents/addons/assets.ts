import type { AddonInfo } from '#core/addons/addon.ts'
import type { Resolution } from '#core/addons/resolve.ts'

export interface Asset {
  body: string
  type: string
}

export interface Assets {
  get(pathname: string): Asset | undefined
  /** Serves these addons' code and no other, and lists them with its URLs. */
  serve(addons: Resolution['addons']): AddonInfo[]
}

/** Gives window code its URLs. A page remembers a failed import, so code that comes back gets a new one. */
export function createAssets(): Assets {
  let bases = new Map<string, string>()
  let assets = new Map<string, Asset>()
  let serial = 0

  return {
    get: (pathname: string) => assets.get(pathname),

    serve(addons: Resolution['addons']): AddonInfo[] {
      const before = bases
      bases = new Map()
      assets = new Map()
      return addons.map(({ info, code }) => {
        if (!code) return info
        const key = `/addons/${info.id}/${code.hash}`
        const base = before.get(key) ?? `${key}-${++serial}`
        bases.set(key, base)
        const script = `${base}.js`
        const style = `${base}.css`
        assets.set(script, { body: code.script, type: 'text/javascript' })
        if (code.style) assets.set(style, { body: code.style, type: 'text/css' })
        return { ...info, renderer: { script, style: code.style ? style : undefined } }
      })
    },
  }
}
