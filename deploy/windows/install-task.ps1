# Starts a master or a unit now and whenever this user logs in. It is a task, since a Windows service can show no window.
#   .\install-task.ps1 unit --master https://MASTER:7420 --name left --sensor kinect-v2 --display DISPLAY2
$ErrorActionPreference = 'Stop'

$role = $args[0]
if ($role -notin 'master', 'unit') { throw 'Give the arguments of "roomlight master" or "roomlight unit".' }

$folder = New-Item -ItemType Directory -Force (Join-Path $env:LOCALAPPDATA 'roomlight')
$settings = Join-Path $folder "$role-task.json"
# PowerShell reads 1920,0 as a list.
ConvertTo-Json @($args | ForEach-Object { $_ -join ',' }) | Set-Content -LiteralPath $settings -Encoding UTF8

$runner = Join-Path $PSScriptRoot 'keep-running.ps1'
$user = "$env:USERDOMAIN\$env:USERNAME"
$task = @{
  TaskName = "Roomlight $role"
  # Windows Terminal would ignore a hidden window style, and show a window whose closing stops the room.
  Action   = New-ScheduledTaskAction -Execute 'conhost.exe' -WorkingDirectory $PWD.Path `
    -Argument "--headless powershell.exe -NoProfile -ExecutionPolicy Bypass -File `"$runner`" `"$settings`""
  Trigger  = New-ScheduledTaskTrigger -AtLogOn -User $user
  # By default a task runs at a low priority, on mains only, and for three days at most.
  Settings = New-ScheduledTaskSettingsSet -Priority 4 -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries `
    -ExecutionTimeLimit ([TimeSpan]::Zero)
}
Register-ScheduledTask @task -Force | Start-ScheduledTask
Write-Output "Installed the task `"Roomlight $role`". Its log is $([IO.Path]::ChangeExtension($settings, 'log'))."
