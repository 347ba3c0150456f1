package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// launch runs a server until the test ends. It returns the address that a pattern finds in its output.
func launch(t *testing.T, pattern, name string, args ...string) string {
	t.Helper()
	var output syncBuffer
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(output.String())
		}
	})
	port := regexp.MustCompile(pattern)
	require.Eventually(t, func() bool { return port.MatchString(output.String()) }, patience, tick, "%s did not start", name)
	return "http://127.0.0.1:" + port.FindStringSubmatch(output.String())[1]
}

// A browser is Chromium at a phone's size, driven through WebDriver.
type browser struct {
	t       *testing.T
	session string
}

type object = map[string]any

func startBrowser(t *testing.T) *browser {
	t.Helper()
	chromium := program(t, "chromium", "chromium-browser", "google-chrome")
	b := &browser{t, launch(t, `successfully on port (\d+)\.`, program(t, "chromedriver"), "--port=0") + "/session"}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 { // it will not start as root with its sandbox
		args = append(args, "--no-sandbox")
	}
	var created struct{ SessionID string }
	b.call(http.MethodPost, "", object{"capabilities": object{"alwaysMatch": object{
		"timeouts":           object{"implicit": patience.Milliseconds()},
		"goog:loggingPrefs":  object{"browser": "SEVERE"},
		"goog:chromeOptions": object{"binary": chromium, "args": args, "mobileEmulation": object{"deviceMetrics": object{"width": phoneWidth, "height": 740}}},
	}}}, &created)
	b.session += "/" + created.SessionID
	t.Cleanup(func() { b.call(http.MethodDelete, "", object{}, nil) })
	return b
}

const phoneWidth = 360

func (b *browser) call(method, path string, params object, result any) {
	b.t.Helper()
	body, err := json.Marshal(params)
	require.NoError(b.t, err)
	request, err := http.NewRequest(method, b.session+path, bytes.NewReader(body))
	require.NoError(b.t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(b.t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	require.Equal(b.t, http.StatusOK, response.StatusCode, "%s %s: %s", path, body, answer)
	require.NoError(b.t, json.Unmarshal(answer, &struct{ Value any }{result}))
}

func (b *browser) open(url string) { b.call(http.MethodPost, "/url", object{"url": url}, nil) }

// find waits for an element, and returns its path in the session.
func (b *browser) find(xpath string) string {
	b.t.Helper()
	var element map[string]string
	b.call(http.MethodPost, "/element", object{"using": "xpath", "value": xpath}, &element)
	return "/element/" + element["element-6066-11e4-a52e-4f735466cecf"]
}

func (b *browser) click(xpath string) { b.call(http.MethodPost, b.find(xpath)+"/click", object{}, nil) }

// enter is WebDriver's code for the Enter key.
const enter = "\ue007"

func (b *browser) fill(name, text string) {
	b.call(http.MethodPost, b.find(fmt.Sprintf(`//input[@name=%q and not(@type="hidden")]`, name))+"/value", object{"text": text}, nil)
}

func (b *browser) pageWidth() (width int) {
	b.call(http.MethodPost, "/execute/sync", object{"script": "return document.documentElement.scrollWidth", "args": []int{}}, &width)
	return width
}

// errors returns what the console has shown since the last call, such as a breach of the content security policy.
func (b *browser) errors() (entries []struct{ Message string }) {
	b.call(http.MethodPost, "/se/log", object{"type": "browser"}, &entries)
	return entries
}
