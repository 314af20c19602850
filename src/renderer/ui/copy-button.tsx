import { Check, Copy } from 'lucide-react'
import { useEffect, useState } from 'react'
import { messageOf } from '#core/result.ts'
import { Button } from './button.tsx'
import { showError } from './toast.tsx'

const CONFIRMED_MS = 1500

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    const timer = copied ? setTimeout(setCopied, CONFIRMED_MS, false) : undefined
    return () => clearTimeout(timer)
  }, [copied])

  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      (error) => showError(`Nothing was copied: ${messageOf(error)}`),
    )

  return (
    <Button look="icon" className="copy" aria-label={copied ? 'Copied' : label} title={label} onClick={copy}>
      {copied ? <Check /> : <Copy />}
    </Button>
  )
}
