package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	pagerDutyHeader = "X-PagerDuty-Signature"
	// maxSkew is how far a signed time may be from the server's.
	maxSkew = 5 * time.Minute
)

// checkSignatures verifies a webhook that is in the format of a sender whose secret is set, or that bears its header.
func (s *settings) checkSignatures(header http.Header, body []byte, format string, now time.Time) error {
	if s.PagerDutySecret != "" && (format == "pagerduty" || header.Get(pagerDutyHeader) != "") {
		if !signedByPagerDuty(header.Get(pagerDutyHeader), sign(s.PagerDutySecret, body)) {
			return fmt.Errorf("%s is missing or does not match pagerduty_secret", pagerDutyHeader)
		}
	}
	if s.GrafanaSecret != "" && (format == "grafana" || header.Get(s.GrafanaSignatureHeader) != "") {
		return s.checkGrafana(header, body, now)
	}
	return nil
}

// signedByPagerDuty accepts any one of the signatures, as there are several while a secret is being replaced.
func signedByPagerDuty(signatures, want string) bool {
	for signature := range strings.SplitSeq(signatures, ",") {
		if sameSignature(signature, "v1="+want) {
			return true
		}
	}
	return false
}

func (s *settings) checkGrafana(header http.Header, body []byte, now time.Time) error {
	if s.GrafanaTimestampHeader != "" {
		stamp := header.Get(s.GrafanaTimestampHeader)
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err != nil || now.Sub(time.Unix(seconds, 0)).Abs() > maxSkew {
			return fmt.Errorf("%s is missing or more than %s from the server's clock", s.GrafanaTimestampHeader, maxSkew)
		}
		body = append([]byte(stamp+":"), body...)
	}
	if !sameSignature(header.Get(s.GrafanaSignatureHeader), sign(s.GrafanaSecret, body)) {
		return errors.New(s.GrafanaSignatureHeader + " is missing or does not match grafana_secret")
	}
	return nil
}

func sameSignature(given, want string) bool {
	return hmac.Equal([]byte(strings.ToLower(strings.TrimSpace(given))), []byte(want))
}

// sign returns the HMAC-SHA256 of a message, in hexadecimal.
func sign(secret string, message []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(message)
	return hex.EncodeToString(mac.Sum(nil))
}
