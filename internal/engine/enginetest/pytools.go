package enginetest

import (
	"fmt"
	"path/filepath"
)

// pytestPlugins are the common ones whose version is the same for each pytest.
const pytestPlugins = "pytest-cov==7.1.0 pytest-xdist==3.8.0 pytest-randomly==3.15.0 pytest-timeout==2.4.0 " +
	"pytest-mock==3.15.1 pytest-forked==1.6.0 pytest-django==4.12.0 anyio==4.15.1 hypothesis==6.170.1 flaky==3.8.1 " +
	djangoPackages

// PytestVersions holds each tested version of pytest, with the versions of the other plugins that go with it.
var PytestVersions = map[string]string{
	"7.4.4": "pytest-asyncio==0.21.2 pytest-benchmark==4.0.0 pytest-env==1.1.4 pytest-rerunfailures==16.1 " +
		"pytest-subtests==0.15.0",
	"8.4.2": "pytest-asyncio==1.4.0 pytest-benchmark==5.3.0 pytest-env==1.2.0 pytest-rerunfailures==16.6.1 " +
		"pytest-subtests==0.15.0",
	"9.1.1": "pytest-asyncio==1.4.0 pytest-benchmark==5.3.0 pytest-env==1.6.0 pytest-rerunfailures==16.6.1",
}

// PytestWithPlugins returns a folder that holds the program pytest in one of the [PytestVersions], and no other.
func PytestWithPlugins(version string) (string, error) {
	packages := fmt.Sprintf("pytest==%s %s %s", version, PytestVersions[version], pytestPlugins)
	// Pytest compiles the plugins in its own way, and a run by Plumbline would not keep the result.
	const expose = ` && mkdir "$1/only" && ln -s ../bin/pytest "$1/only" && cd "$1/only" && ` +
		`PYTHONDONTWRITEBYTECODE= ../bin/python -c 'import pytest; pytest.main(["-p", "hypothesis.strategies", "-h"])'`
	dir, err := install("pytest", conda+"python=3.12 "+packages+expose,
		`python3 -m venv "$1" && "$1/bin/pip" install -q --retries 1 `+packages+expose)
	return filepath.Join(dir, "only"), err
}
