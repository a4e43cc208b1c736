;;; dowse.el --- Search by meaning through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Run `dowse-eglot' in a project, then `xref-find-apropos' (C-M-.).
;; Eglot gives a buffer only one server, so Dowse is started on request.

;;; Code:

(require 'eglot)

(defun dowse-eglot ()
  "Make Dowse the language server of this project's code and text files."
  (interactive)
  (let ((eglot-server-programs '(((prog-mode text-mode conf-mode) "dowse" "lsp"))))
    (call-interactively #'eglot)))

(provide 'dowse)
;;; dowse.el ends here
