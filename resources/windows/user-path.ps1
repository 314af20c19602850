# Adds the installation's bin folder to the user's PATH, or removes it. NSIS's own strings would cut a long PATH short.
param([ValidateSet('add', 'remove')] [string] $Action)
$ErrorActionPreference = 'Stop'

$bin = Join-Path (Split-Path $PSScriptRoot) 'bin'
$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
# Read and written unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
$path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$folders = @($path -split ';' | Where-Object { $_ -and $_ -ne $bin })
if ($Action -eq 'add') { $folders += $bin }
$key.SetValue('Path', ($folders -join ';'), 'ExpandString')
