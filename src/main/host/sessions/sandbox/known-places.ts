// Where a user's machine keeps its keys, and what it runs. Paths are from the home folder unless they say otherwise.
import type { Footprint } from '#adapters/footprint.ts'

export const KEYS = [
  '.ssh',
  '.gnupg',
  '.netrc',
  '.git-credentials',
  '.config/git/credentials',
  '.config/gh',
  '.config/glab-cli',
  '.config/github-copilot',
  '.kube',
  '.docker/config.json',
  '.oci',
  '.config/doctl',
  '.config/rclone',
  '.config/op',
  '.terraform.d/credentials.tfrc.json',
  '.vault-token',
  '.pypirc',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.password-store',
  '.local/share/keyrings',
  '.local/share/kwalletd',
  '.bash_history',
  '.zsh_history',
  '.local/share/fish',
]

export const BROWSER_PROFILES = [
  '.mozilla',
  '.thunderbird',
  '.config/mozilla',
  '.config/google-chrome',
  '.config/google-chrome-beta',
  '.config/chromium',
  '.config/BraveSoftware',
  '.config/microsoft-edge',
  '.config/vivaldi',
  '.config/opera',
  '.var/app',
  'snap/firefox',
  'snap/chromium',
  'Library/Safari',
  'Library/Cookies',
  'Library/Application Support/Firefox',
  'Library/Application Support/Google/Chrome',
  'Library/Application Support/Chromium',
  'Library/Application Support/BraveSoftware',
  'Library/Application Support/Microsoft Edge',
  'Library/Application Support/Arc',
]

export const CLOUDS: Record<NonNullable<Footprint['cloud']>, { folder: string; variables: string[] }> = {
  aws: { folder: '.aws', variables: ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'] },
  google: { folder: '.config/gcloud', variables: ['GOOGLE_APPLICATION_CREDENTIALS', 'CLOUDSDK_AUTH_ACCESS_TOKEN'] },
  azure: { folder: '.azure', variables: ['AZURE_CLIENT_SECRET', 'ARM_CLIENT_SECRET'] },
}

/** A shell, git or the desktop runs what these hold. They matter when the workspace or a rule takes in the home. */
export const RUN_AT_LOGIN = [
  '.profile',
  '.bashrc',
  '.bash_profile',
  '.bash_login',
  '.bash_logout',
  '.bash_aliases',
  '.zshenv',
  '.zprofile',
  '.zshrc',
  '.zlogin',
  '.gitconfig',
  '.config/git',
  '.config/fish',
  '.config/autostart',
  '.config/environment.d',
  '.config/systemd',
  '.local/bin',
  'bin',
  'Library/LaunchAgents',
]

/** From the top of a workspace: git's hooks by their usual managers, and what an editor or a shell runs on entering. */
export const RUN_IN_PROJECT = [
  '.husky',
  '.githooks',
  '.envrc',
  '.vscode/tasks.json',
  '.vscode/settings.json',
  '.claude/hooks',
]
