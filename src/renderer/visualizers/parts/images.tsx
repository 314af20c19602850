import './parts.css'
import { useState } from 'react'
import { oneLine } from '#core/text.ts'
import { Link } from './link.tsx'

const INLINE_IMAGE = /^data:image\/[\w.+-]+[;,]/i
const ADDRESS_CHARS = 100

function Picture({ url, name }: { url: string; name: string }) {
  const [large, setLarge] = useState(false)
  const [broken, setBroken] = useState<string>()
  // Fetching it would tell its server that, and when, it was looked at.
  if (!INLINE_IMAGE.test(url)) return <Link url={url}>Image: {oneLine(url, ADDRESS_CHARS)}</Link>
  if (broken === url) return <span className="muted">{name} is damaged, or of a kind that cannot be shown.</span>
  return (
    <button type="button" className="picture" aria-expanded={large} onClick={() => setLarge(!large)}>
      <img src={url} alt={name} onError={() => setBroken(url)} />
    </button>
  )
}

/** Pictures that came with a message or a result. A click enlarges one. */
export function Images({ urls }: { urls: readonly string[] }) {
  if (urls.length === 0) return null
  return (
    <div className="row wrap">
      {urls.map((url, index) => (
        <Picture key={index} url={url} name={`Image ${index + 1}`} />
      ))}
    </div>
  )
}
