package web

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dejavu/cmd/internal/config"
)

func TestSendersNeedTheToken(t *testing.T) {
	f := start(t, serving(config.Serve{Token: token}))
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	for authorization, status := range map[string]int{
		"": 401, "Bearer": 401, "Bearer wrong": 401, token: 401, basic(token + ":wrong"): 401,
		"Bearer " + token: 200, "bearer " + token: 200, basic("anyone:" + token): 200,
	} {
		assert.Equal(t, status, f.send("Mail bounces", "Authorization", authorization).status, authorization)
		assert.Equal(t, status, f.get("/metrics", "Authorization", authorization).status, authorization)
		assert.Equal(t, status, f.get("/", "Authorization", authorization).status, authorization)
	}
	assert.Equal(t, http.StatusOK, f.send("Mail bounces", "Authorization", "Bearer "+token, "Host", "dejavu.monitoring.svc").status)
	assert.Equal(t, http.StatusOK, f.get("/healthz").status)
}

func TestPeopleSignIn(t *testing.T) {
	f := start(t, serving(config.Serve{Token: token}))
	id := f.deliver("Mail bounces").Incident
	page := incidentPath(id)
	for _, got := range []reply{f.get(page), f.press(id, fix, "worked"), f.submit("/login", url.Values{"token": {"wrong"}, "next": {page}})} {
		assert.Equal(t, http.StatusUnauthorized, got.status)
		assert.Contains(t, got.body, `name="next" value="`+page+`"`)
		assert.NotContains(t, got.body, "Mail bounces")
	}
	assert.Empty(t, f.show(id).Actions)

	signIn := url.Values{"token": {token}, "name": {" sré-1\x1b[31m "}, "next": {page}}
	assert.Equal(t, page, f.submit("/login", signIn).path)
	f.press(id, fix, "worked")
	assert.Equal(t, "sré-1", f.show(id).Actions[0].By)
	assert.Equal(t, http.StatusUnauthorized, f.send("Disk full").status, "a cookie is not for the API")
	assert.Equal(t, http.StatusUnauthorized, f.submit("/logout", nil).status)

	f.submit("/login", signIn)
	f.ahead.Store(int64(sessionLife + time.Minute))
	assert.Equal(t, http.StatusUnauthorized, f.get(page).status, "an expired session")
	_, signature, _ := strings.Cut(f.session(1), ".")
	assert.Equal(t, http.StatusUnauthorized, f.get(page, "Cookie", sessionCookie+"=99999999999."+signature).status, "a lengthened one")
}

func TestSigningInLeadsOnlyToThisSite(t *testing.T) {
	for address, want := range map[string]string{
		"/incidents/org%2Frepo%231": "/incidents/org%2Frepo%231", "/?q=disk&show=open": "/?q=disk&show=open", "": "/", "%": "/",
		"https://evil.example/": "/", "//evil.example": "/", `/\evil.example`: "/", "/incidents/..//evil.example": "/incidents/..%2F%2Fevil.example",
	} {
		assert.Equal(t, want, ownPage(address), address)
	}
}

func TestOtherSitesAndNamesAreRefused(t *testing.T) {
	f := start(t, serving(config.Serve{URL: "https://dejavu.example"}))
	id := f.deliver("Mail bounces").Incident
	form, before := url.Values{"text": {"Looking"}}, f.events()
	for _, header := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://evil.example"}, {"Origin", "null"},
		{"Host", "evil.example"}, {"Host", "localhost.evil.example", "Sec-Fetch-Site", "same-origin"},
	} {
		assert.Equal(t, http.StatusForbidden, f.submit(incidentPath(id)+"/note", form, header...).status, header)
		assert.Equal(t, http.StatusForbidden, f.send("Disk full", header...).status, header)
	}
	assert.Equal(t, http.StatusForbidden, f.get("/", "Host", "evil.example").status)
	assert.Equal(t, before, f.events())

	for _, header := range [][]string{{"Host", "localhost:1"}, {"Host", "[::1]:1"}, {"Host", "Dejavu.example"}, {"Origin", "https://dejavu.example"}} {
		assert.Equal(t, http.StatusOK, f.submit(incidentPath(id)+"/note", form, header...).status, header)
	}
	assert.Contains(t, f.get("/", "Sec-Fetch-Site", "cross-site").header.Get("Content-Security-Policy"), "default-src 'none'")
}

func TestSignatures(t *testing.T) {
	f := start(t, serving(config.Serve{PagerDutySecret: "pd", GrafanaSecret: "gf"}))
	const grafanaHeader = "X-Grafana-Alerting-Signature"
	pagerDuty, grafana := pagerDutyEvent("2026-03-02T03:00:00Z"), grafanaLegacy("alerting")
	for name, c := range map[string]struct {
		body, header, value string
		status              int
	}{
		"PagerDuty":             {pagerDuty, pagerDutyHeader, "v1=00, v1=" + sign("pd", []byte(pagerDuty)), 200},
		"PagerDuty, altered":    {pagerDuty + " ", pagerDutyHeader, "v1=" + sign("pd", []byte(pagerDuty)), 401},
		"PagerDuty, unsigned":   {pagerDuty, "Accept", "*/*", 401},
		"Grafana":               {grafana, grafanaHeader, sign("gf", []byte(grafana)), 200},
		"Grafana, other key":    {grafana, grafanaHeader, sign("pd", []byte(grafana)), 401},
		"Grafana, unsigned":     {grafana, "Accept", "*/*", 401},
		"another, unsigned":     {"Mail bounces", "Accept", "*/*", 200},
		"another, badly signed": {"Mail bounces", grafanaHeader, "00", 401},
	} {
		assert.Equal(t, c.status, f.send(c.body, c.header, c.value).status, name)
	}
}

func TestGrafanaSignsItsTime(t *testing.T) {
	s, err := newSettings(config.Serve{GrafanaSecret: "key", GrafanaSignatureHeader: "Signature", GrafanaTimestampHeader: "Stamp"})
	require.NoError(t, err)
	// printf '1800000000:{}' | openssl dgst -sha256 -hmac key
	header := http.Header{"Stamp": {"1800000000"}, "Signature": {"c4759295afdd3a0f130ab3e106fc4f20b5a0f553ccf7b68108c1f398fd0fa248"}}
	require.NoError(t, s.checkSignatures(header, []byte("{}"), "grafana", time.Unix(1800000060, 0)))
	require.ErrorContains(t, s.checkSignatures(header, []byte("{}"), "grafana", time.Unix(1800000600, 0)), "clock")
	header.Set("Stamp", "1800000600")
	require.ErrorContains(t, s.checkSignatures(header, []byte("{}"), "grafana", time.Unix(1800000600, 0)), "does not match")
}

func write(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestSettings(t *testing.T) {
	for _, c := range []struct {
		config.Serve
		fault string
	}{
		{config.Serve{}, ""},
		{config.Serve{Listen: "[::1]:80", URL: "https://dejavu.example/"}, ""},
		{config.Serve{Listen: ":80", TokenFile: write(t, []byte(token+"\n"))}, ""},
		{config.Serve{Listen: ":80"}, "needs a token"},
		{config.Serve{Listen: "0.0.0.0:80", Token: " "}, "needs a token"},
		{config.Serve{Listen: "dejavu.example:80"}, "needs a token"},
		{config.Serve{Listen: "8080"}, "a host and a port"},
		{config.Serve{TokenFile: write(t, nil)}, "must hold the token"},
		{config.Serve{URL: "https://example.com/dejavu"}, "only a scheme and a host"},
		{config.Serve{SlackURL: "http://hooks.example" + hookSecret}, "must start with https"},
		{config.Serve{TLSCert: "cert.pem"}, "both"},
	} {
		if _, err := newSettings(c.Serve); c.fault == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, c.fault)
			assert.NotContains(t, err.Error(), "hook-secret")
		}
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for loopback
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	f := start(t, serving(config.Serve{
		Token:   token,
		TLSCert: write(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		TLSKey:  write(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}))
	f.client.Transport = lender.Client().Transport
	f.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

	assert.Equal(t, "https://"+f.Addr(), f.URL())
	cookie := f.submit("/login", url.Values{"token": {token}}).header.Get("Set-Cookie")
	assert.Contains(t, cookie, "HttpOnly; Secure; SameSite=Lax")
	assert.NotContains(t, cookie, token)
}
