# Runs Roomlight with the arguments in a JSON file, and again whenever it ends. install-task.ps1 sets this up.
param([Parameter(Mandatory)] [string] $Settings)

$roomlight = Join-Path $PSScriptRoot '../../dist/scripts/roomlight.js'
$log = [IO.Path]::ChangeExtension($Settings, 'log')
$longestLog = 10MB

while ($true) {
  $arguments = [string[]] (Get-Content -LiteralPath $Settings -Raw -Encoding UTF8 | ConvertFrom-Json)
  & node $roomlight @arguments 2>&1 | ForEach-Object {
    if ((Test-Path -LiteralPath $log) -and (Get-Item -LiteralPath $log).Length -gt $longestLog) {
      Move-Item -LiteralPath $log "$log.old" -Force
    }
    Add-Content -LiteralPath $log "$_" -Encoding UTF8
  }
  Start-Sleep -Seconds 2
}
