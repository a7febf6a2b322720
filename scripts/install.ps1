<#
.SYNOPSIS
Sets up .venv on Windows, where no system package is needed.
.PARAMETER Extras
Optional parts, with commas between: see docs/guides/install.md.
.PARAMETER Torch
The build of torch for the extras that need it: cpu or cuda.
.PARAMETER NoSystem
Do not install Python with winget when it is missing.
.PARAMETER NoWeights
Do not fetch the detector's weights for the yolo extra.
#>
param(
    [string[]]$Extras = @(),
    [ValidateSet('cpu', 'cuda')][string]$Torch = 'cpu',
    [switch]$NoSystem,
    [switch]$NoWeights
)

$root = Split-Path -Parent $PSScriptRoot
$venv = Join-Path $root '.venv'
$python = Join-Path $venv 'Scripts\python.exe'
$uv = Join-Path $venv 'Scripts\uv.exe'
$Extras = @($Extras -split ',' | ForEach-Object { $_.Trim() } | Where-Object { $_ })

function Say([string]$Text) { [Console]::Error.WriteLine("gui-harness: $Text") }

function Assert-Success([string]$Text) {
    if ($LASTEXITCODE -ne 0) { Say $Text; exit 2 }
}

function Find-Python {
    foreach ($name in @($env:PYTHON, 'py', 'python', "$env:LOCALAPPDATA\Programs\Python\Python311\python.exe")) {
        if ($name -and (Get-Command $name -ErrorAction SilentlyContinue)) {
            & $name -c 'import sys; sys.exit(sys.version_info < (3, 11))' *> $null
            if ($LASTEXITCODE -eq 0) { return $name }
        }
    }
}

Push-Location -LiteralPath $root
try {
    $table = (Get-Content pyproject.toml -Raw) -replace '(?s).*\[project\.optional-dependencies\](.*?)\n\[.*', '$1'
    $known = [regex]::Matches($table, '(?m)^([a-z-]+) = ') | ForEach-Object { $_.Groups[1].Value }
    foreach ($extra in $Extras) {
        if ($known -notcontains $extra) { Say "There is no extra `"$extra`". Choose from: $known."; exit 2 }
    }

    if (-not (Test-Path -LiteralPath $python)) {
        if (-not (Find-Python) -and -not $NoSystem -and (Get-Command winget -ErrorAction SilentlyContinue)) {
            Say 'Installing Python 3.11 with winget'
            winget install --exact --id Python.Python.3.11 --scope user
        }
        $base = Find-Python
        if (-not $base) { Say 'Python 3.11 or later is needed. Install it, or name it in PYTHON.'; exit 2 }
        Say "Creating $venv"
        & $base -m venv $venv
        Assert-Success 'The virtual environment could not be created.'
    }

    Say "Installing Python packages into $venv"
    & $python -m pip install --quiet --disable-pip-version-check -c constraints.txt uv
    Assert-Success 'uv could not be installed. The cause is above.'
    if ($Extras -contains 'yolo' -or $Extras -contains 'easyocr') {
        $backend = if ($Torch -eq 'cuda') { 'auto' } else { 'cpu' }
        & $uv pip install --quiet -p $python --torch-backend $backend torch torchvision
        Assert-Success "The $Torch build of torch could not be fetched. Install torch and torchvision into .venv, then repeat this."
    }
    $project = if ($Extras) { ".[$($Extras -join ',')]" } else { '.' }
    & $uv pip install --quiet -p $python -c constraints.txt -e $project
    if ($LASTEXITCODE -ne 0) { & $python -m pip install --quiet -e $project }
    Assert-Success 'The Python packages could not be installed. The cause is above.'

    if ($Extras -contains 'paddleocr') {
        # It brings a second build of OpenCV, which writes the same cv2 folder.
        & $python -m pip install --quiet --force-reinstall --no-deps opencv-python-headless
    }

    if ($Extras -contains 'yolo' -and -not $NoWeights) {
        & $python -m gui_harness.perception.yolo
        if ($LASTEXITCODE -ne 0) { Say "The detector's weights were not fetched. To try again, repeat this command." }
    }
    Say "Ready. Run $venv\Scripts\gui-agent.exe doctor"
}
finally { Pop-Location }
