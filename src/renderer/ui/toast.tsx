import { atom, getDefaultStore, useAtom } from 'jotai'
import { X } from 'lucide-react'
import { useEffect } from 'react'
import type { Result } from '#core/result.ts'
import { Button } from './button.tsx'

/** Long enough to read two sentences twice. */
const SHOWN_MS = 12_000

const toastAtom = atom<{ text: string; isSuccess?: boolean } | null>(null)

export function showError(text: string): void {
  getDefaultStore().set(toastAtom, { text })
}

/** Says that something went well, where nothing on screen would show it. */
export function showSuccess(text: string): void {
  getDefaultStore().set(toastAtom, { text, isSuccess: true })
}

/** Shows the failure of an action that has no better place for it. */
export async function attempt<T>(action: Promise<Result<T>>): Promise<Result<T>> {
  const result = await action
  if (!result.ok) showError(result.error)
  return result
}

export function Toast() {
  const [toast, setToast] = useAtom(toastAtom)
  useEffect(() => {
    const timer = toast && setTimeout(setToast, SHOWN_MS, null)
    return () => clearTimeout(timer ?? undefined)
  }, [toast, setToast])

  if (!toast) return null
  return (
    <div className="toast row" role={toast.isSuccess ? 'status' : 'alert'}>
      <span className="grow">{toast.text}</span>
      <Button look="icon" aria-label="Dismiss" onClick={() => setToast(null)}>
        <X />
      </Button>
    </div>
  )
}
