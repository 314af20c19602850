import { Check, Copy } from 'lucide-react'
import { useEffect, useState } from 'react'
import { messageOf } from '#core/result.ts'
import { Button } from './button.tsx'
import { showError } from './toast.tsx'

const CONFIRMED_MS = 1500

/** A text that is not at hand is given as the function that loads it. */
export function CopyButton({ text, label = 'Copy' }: { text: string | (() => Promise<string>); label?: string }) {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    const timer = copied ? setTimeout(setCopied, CONFIRMED_MS, false) : undefined
    return () => clearTimeout(timer)
  }, [copied])

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === 'string' ? text : await text())
      setCopied(true)
    } catch (error) {
      showError(`Nothing was copied: ${messageOf(error)}`)
    }
  }

  return (
    <Button look="icon" className="copy" aria-label={copied ? 'Copied' : label} title={label} onClick={copy}>
      {copied ? <Check /> : <Copy />}
    </Button>
  )
}
