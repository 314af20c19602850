// The headers with which each vendor's server says how much of a plan is used. Times are in seconds since 1970.

export const inSeconds = (seconds) => Math.ceil(Date.now() / 1000) + seconds

const WEEK = 7 * 24 * 3600

export function claudeLimits(used, reset) {
  const headers = {
    status: used >= 1 ? 'rejected' : 'allowed',
    reset,
    'representative-claim': 'five_hour',
    '5h-utilization': used,
    '5h-reset': reset,
    '7d-utilization': 0.07,
    '7d-reset': reset + WEEK,
  }
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
  )
}

export function codexLimits(used, reset) {
  return {
    'x-codex-primary-used-percent': String(used * 100),
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(reset),
    'x-codex-secondary-used-percent': '9',
    'x-codex-secondary-window-minutes': '10080',
    'x-codex-secondary-reset-at': String(reset + WEEK),
  }
}

export const claudeAtLimit = (reset) => ({ error: { status: 429 }, headers: claudeLimits(1, reset) })

export const codexAtLimit = (reset) => ({
  error: { status: 429, message: JSON.stringify({ type: 'usage_limit_reached', resets_at: reset }) },
  headers: codexLimits(1, reset),
})

/** What Claude Code keeps of a sign-in to a plan. The token is a dummy. */
export const claudeSignIn = (accessToken) =>
  JSON.stringify({
    claudeAiOauth: { accessToken, expiresAt: 4e12, scopes: ['user:inference'], subscriptionType: 'max' },
  })
